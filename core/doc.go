// Package core renders Helm charts, Argo CD Applications and ApplicationSets, and kustomizations as the real tools do,
// and traces each mistake to the line that the person wrote.
//
// Files go in and reports come out: the package has no disk, network or clock of its own.
package core
