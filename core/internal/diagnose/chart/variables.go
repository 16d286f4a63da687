package chart

import "leadline/core/internal/kube"

// laterVariable looks beside a setting for the variable that it uses too early.
func laterVariable(symptom *kube.Symptom, name string) {
	holder := symptom.Node.Parent
	if holder == nil || holder.Parent == nil {
		return
	}
	if holder.Get(name) != nil {
		symptom.Message += " A template gets the keys of a map in alphabetical order, however they are written."
	}
	for _, item := range holder.Parent.Items() {
		if named := item.Get("name"); named != nil && named.Text == name {
			symptom.Related = append(symptom.Related, named)
		}
	}
}
