package vm

var stringLibrary = frozenTable(newLibrary(nil))
var mathLibrary = frozenTable(newLibrary(nil))
