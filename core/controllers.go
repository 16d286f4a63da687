package core

import (
	"leadline/core/internal/deploy"
	"leadline/core/internal/diagnose/argocd"
	"leadline/core/internal/diagnose/argocd/appset"
	"leadline/core/internal/diagnose/flux"
	"leadline/core/internal/diagnose/manifest"
	"leadline/core/internal/job"
)

// controllers are all that leadline knows.
var controllers = append(deploy.Controllers{argocd.Controller{}}, flux.Controllers()...)

// Argo CD's settings and annotations also hold for what is checked by itself, and migration is its own.
var (
	tools       = job.Tools{Controllers: controllers, OpenKustomization: argocd.OpenKustomization, Validate: argocd.WithAnnotations(manifest.Inspect)}
	migrate     = appset.Migrate
	defaultHelm = argocd.DefaultHelm
)
