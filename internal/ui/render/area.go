package render

import (
	"errors"
	"image"
	"strconv"
	"strings"
)

// ParseArea reads "X,Y,WIDTH,HEIGHT".
func ParseArea(text string) (image.Rectangle, error) {
	var numbers []int
	for part := range strings.SplitSeq(text, ",") {
		n, err := strconv.ParseUint(strings.TrimSpace(part), 10, 30)
		if err != nil {
			numbers = nil
			break
		}
		numbers = append(numbers, int(n))
	}
	if len(numbers) != 4 || numbers[2] == 0 || numbers[3] == 0 {
		return image.Rectangle{}, errors.New("an area is four whole numbers, X,Y,WIDTH,HEIGHT, and is not empty")
	}
	return image.Rect(numbers[0], numbers[1], numbers[0]+numbers[2], numbers[1]+numbers[3]), nil
}
