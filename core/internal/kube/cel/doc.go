// Package cel runs the rules that a CustomResourceDefinition has under x-kubernetes-validations, as an API server does.
package cel
