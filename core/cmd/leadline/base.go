package main

import (
	"errors"
	"path/filepath"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"leadline/core"
	"leadline/core/cmd/leadline/internal/gitbase"
)

// base is the flag --base.
type base struct{ flag *pflag.Flag }

func addBase(command *cobra.Command, usage string) base {
	command.Flags().String("base", "", usage)
	complete(command, "base")
	return base{command.Flag("base")}
}

func (b base) isGiven() bool { return b.flag.Changed }

// on gives the engine that compares with the revision, in the checkout of the request's first target.
func (b base) on(engine *core.Engine, request core.Request) (*core.Engine, error) {
	revision := b.flag.Value.String()
	switch {
	case !b.isGiven():
		return engine, nil
	case revision == "":
		return nil, errors.New("`--base` is empty. Is a variable not set?")
	}
	here, err := filepath.EvalSymlinks(absolute("."))
	if err != nil {
		return nil, err
	}
	top, _ := checkoutOf(append(request.Targets, ".")[0])
	if top == "." {
		top = currentCheckout().fromHere(".")
	}
	tree, err := gitbase.Open(disk{}, filepath.Join(here, currentCheckout().fromHere(".")), filepath.Join(here, top), revision)
	if err != nil {
		return nil, err
	}
	outdated, err := tree.Outdated()
	for _, name := range outdated {
		engine.Remove(name)
	}
	return core.Since(engine, core.Base{FS: tree}), err
}
