package heap

import "syscall"

// askForHugePages has the start of the heap mapped 2 MiB at a time, since page faults take a third of a short run. Go
// has no setting for that, so the advice is given on a block that the next collection frees for the heap to use.
func askForHugePages() {
	const size = 256 << 20
	_ = syscall.Madvise(make([]byte, size), syscall.MADV_HUGEPAGE) // without them a run is only slower
}
