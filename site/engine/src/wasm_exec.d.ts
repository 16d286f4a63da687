// Go's loader, which the build puts beside this file. It only defines the global class Go.
export {};
