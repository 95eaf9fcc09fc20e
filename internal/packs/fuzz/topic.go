package fuzz

import "regexp"

// A topic is a part of the game that a pack may care about. Most moves go to those that its files mention.
type topic int

const (
	anything topic = iota
	timePassing
	fighting
	walking
	building
)

var topicPatterns = [...]*regexp.Regexp{
	anything:    regexp.MustCompile(``),
	timePassing: regexp.MustCompile(`tick|timer|after|expire|duration|regeneration`),
	fighting:    regexp.MustCompile(`damage|death|\bdie\b|on_die|\bhit\b|hp\b|mob|spawn|heal`),
	walking:     regexp.MustCompile(`move|enter|\.at\b|near`),
	building:    regexp.MustCompile(`kind\s*=|block|\bmine|place|craft|consume|store|loot|drop|pick|interact|\buse|on_use|guard|inputs|cursor`),
}

func topicsOf(text string) (topics [len(topicPatterns)]bool) {
	for topic, pattern := range topicPatterns {
		topics[topic] = pattern.MatchString(text)
	}
	return topics
}
