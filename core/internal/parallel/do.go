package parallel

// Do runs tasks side by side if cores are free, and otherwise in their order.
func Do(tasks ...func()) {
	Map(tasks, func(task func()) bool { task(); return true })
}
