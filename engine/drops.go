package engine

// A DropSpec is something that a block or a mob may leave behind.
type DropSpec struct {
	Item   string
	Count  Optional[int]     // 1
	Chance Optional[float64] // from 0 to 1, which is the default
}

type drop struct {
	Ingredient
	chance float64
}

func (r *GameRules) buildDrops(specs []DropSpec, report reporter) (drops []drop) {
	if len(specs) > MaxDrops {
		report.errorf("%d drops are more than the limit of %d", len(specs), MaxDrops)
		return nil
	}
	for i, spec := range specs {
		report := report.index(i)
		item, err := r.items.find(spec.Item)
		report.ok(err, "item")
		d := drop{Ingredient{item, spec.Count.Or(1)}, spec.Chance.Or(1)}
		report.inRange("count", d.Count, 1, MaxStackSize)
		report.ok(checkRange("chance", d.chance, 0, 1), "chance")
		drops = append(drops, d)
	}
	return drops
}

func dropSpecs(drops []drop) (specs []DropSpec) {
	for _, d := range drops {
		specs = append(specs, DropSpec{d.Item.ID(), Some(d.Count), Some(d.chance)})
	}
	return specs
}

// roll decides each drop by itself. One that is certain draws no random number.
func (tx *Tx) roll(drops []drop) (found []Ingredient) {
	for _, d := range drops {
		if d.chance >= 1 || tx.Random() < d.chance {
			found = append(found, d.Ingredient)
		}
	}
	return found
}
