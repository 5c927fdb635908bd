package catalog

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// identity is what tells one product from another, folded.
type identity struct{ code, name, category string }

// entry is a row of a file on its way to being a product.
type entry struct {
	row
	identity
	// existing is the product that it updates, if any.
	existing *Product
	problem  *Problem
}

// sameness lists the ways in which a row names a product, the surest first. An empty key matches nothing.
var sameness = []struct {
	key func(identity) string
	// byName holds only where the row or the product lacks a code: two codes are two products.
	byName bool
}{
	{key: func(i identity) string { return i.code }},
	// Opening a CSV in a spreadsheet and saving it drops leading zeros.
	{key: func(i identity) string {
		if i.code == "" {
			return ""
		}
		return strings.TrimLeft(i.code, "0") + "\n" + i.name
	}},
	{key: func(i identity) string { return i.name + "\n" + i.category }, byName: true},
	{key: func(i identity) string { return i.name }, byName: true},
}

// match pairs rows with the products that they update. No product gets two rows.
func match(entries []entry, products []Product) {
	firstRow := map[string]int{}
	for i := range entries {
		e := &entries[i]
		same := cmp.Or(e.code, "\n"+e.name+"\n"+e.category)
		if line, repeated := firstRow[same]; !repeated {
			firstRow[same] = e.line
		} else if e.code != "" || e.name != "" {
			e.problem = refuse("", "repeated", fmt.Sprint(line), fmt.Sprintf("is the same product as row %d: remove one, or give each a code of its own", line))
		}
	}

	identities := each(products, func(p Product) identity { return identity{key(p.Code), key(p.Name), key(p.Category)} })
	taken := make([]bool, len(products))
	for _, way := range sameness {
		// Two candidates are enough to know that there are several.
		all, codeless := map[string][]int{}, map[string][]int{}
		for i, product := range identities {
			if k := way.key(product); k != "" && !taken[i] {
				all[k] = append(all[k][:min(len(all[k]), 1)], i)
				if product.code == "" {
					codeless[k] = append(codeless[k][:min(len(codeless[k]), 1)], i)
				}
			}
		}
		for i := range entries {
			e, candidates := &entries[i], all
			if e.existing != nil || e.problem != nil {
				continue
			}
			if way.byName && e.code != "" {
				candidates = codeless
			}
			switch found := slices.DeleteFunc(slices.Clone(candidates[way.key(e.identity)]), func(p int) bool { return taken[p] }); len(found) {
			case 0:
			case 1:
				e.existing, taken[found[0]] = &products[found[0]], true
			default:
				e.problem = refuse(Name, "several_matches", products[found[0]].Name, "is the name of several products: add a column with the code or the category")
			}
		}
	}
}
