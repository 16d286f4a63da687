package main

import (
	"errors"
	"path"
	"path/filepath"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"leadline/core"
	"leadline/core/cmd/leadline/internal/gitbase"
)

// base is the flag --base.
type base struct {
	flag *pflag.Flag
	// tree is set by on.
	tree *gitbase.Tree
}

func addBase(command *cobra.Command, usage string) *base {
	command.Flags().String("base", "", usage)
	complete(command, "base")
	return &base{flag: command.Flag("base")}
}

func (b *base) isGiven() bool { return b.flag.Changed }

// on gives the engine that compares with the revision, in the checkout of the request's first target.
func (b *base) on(engine *core.Engine, request core.Request) (*core.Engine, error) {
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
	// The change may have deleted the target.
	first := append(request.Targets, ".")[0]
	top, _ := checkoutOf(first)
	for ; top == "." && first != path.Dir(first) && path.Base(first) != ".."; top, _ = checkoutOf(first) {
		first = path.Dir(first)
	}
	if top == "." {
		top = currentCheckout().fromHere(".")
	}
	tree, err := gitbase.Open(disk{}, filepath.Join(here, currentCheckout().fromHere(".")), filepath.Join(here, top), revision)
	if err != nil {
		return nil, err
	}
	b.tree = tree
	outdated, err := tree.Outdated()
	for _, name := range outdated {
		engine.Remove(name)
	}
	return core.Since(engine, core.Base{FS: tree}), err
}

// unseen names the changed files that a sparse checkout lacks. It is an error if one that it lacks was needed.
func (b *base) unseen() (names []string, err error) {
	if b.tree == nil {
		return nil, nil
	}
	for _, name := range b.tree.Unseen() {
		names = append(names, currentCheckout().fromHere(name))
	}
	return names, b.tree.Lacked()
}
