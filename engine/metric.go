package engine

import (
	"maps"
	"slices"
)

// addMetrics runs each pack's metrics on the budget of a request.
func (w *WorldState) addMetrics(s *Statistics) {
	for _, pack := range w.config.rules.packs {
		for _, name := range slices.Sorted(maps.Keys(pack.Metrics)) {
			key := pack.Name + ":" + name
			tx := w.consultation(w.config.perRequest.Budget)
			output, err := tx.callAs(&Hook{pack.Name, pack.Metrics[name]}, &Call{}, true)
			if err == nil {
				err = CheckMetric(output)
			}
			if err != nil {
				s.MetricErrors[key] = asRejection(err).Message
			} else {
				s.addMetric(key, output)
			}
		}
	}
}

// CheckMetric rejects what a metric may not return: anything but a finite number, or a table of them by player.
func CheckMetric(output Value) error {
	const rule = "a metric must return a number, or a table of numbers by player"
	byPlayer, isTable := output.(Table)
	if !isTable {
		if !isFiniteNumber(output) {
			return reject(ScriptError, "%s, not %.64s", rule, AppendJSON(nil, output))
		}
		return nil
	}
	for key, value := range byPlayer.All() {
		if _, isID := key.(String); !isID || !isFiniteNumber(value) {
			return reject(ScriptError, "%s, but it has %.64s at the key %.64s", rule, AppendJSON(nil, value), AppendJSON(nil, key))
		}
	}
	return nil
}

func isFiniteNumber(v Value) bool {
	n, isNumber := v.(Number)
	return isNumber && finite(float64(n))
}

// addMetric takes an output that has been checked. It passes over keys that are no player's ID.
func (s *Statistics) addMetric(name string, output Value) {
	byPlayer, isTable := output.(Table)
	if !isTable {
		s.Metrics[name] = float64(output.(Number))
	}
	for id, value := range byPlayer.strings.All() {
		if player, known := s.Players[id]; known {
			player.Metrics[name] = float64(value.(Number))
		}
	}
}
