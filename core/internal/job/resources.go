//go:build !nokustomize

package job

import (
	"leadline/core/internal/deploy"
	"leadline/core/internal/source"
)

// Resources lists those that are written in a file, and those that they generate.
func (t Tools) Resources(session *deploy.Session, file *source.File) (all []deploy.Resource) {
	if !t.Controllers.Holds(file) {
		return nil
	}
	alone := session.ForOthers(session.Home())
	alone.Request.Targets = []string{file.Name}
	var add func([]*deploy.Deployment)
	add = func(deployments []*deploy.Deployment) {
		for _, one := range deployments {
			if one.Resource != nil {
				all = append(all, one.Resource)
			}
			if one.Resource == nil || one.Generates {
				add(one.Below)
			}
		}
	}
	add(t.Render(alone).Targets)
	return all
}
