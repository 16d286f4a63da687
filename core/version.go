package core

// Version is leadline's version.
const Version = "0.1.0"
