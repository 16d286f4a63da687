// Package core renders Helm charts, kustomizations, and the resources of Argo CD and Flux as the real tools do,
// and traces each mistake to the line that the person wrote.
//
// Files go in and reports come out: the package has no disk, network or clock of its own.
package core
