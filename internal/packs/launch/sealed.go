package launch

// Sealed carries Options inside a public type, where other modules can neither see nor set them.
// The type embeds it under an unexported alias.
type Sealed struct{ options Options }

func (s *Sealed) unseal() *Options { return &s.options }

// Unseal returns the options of a value that embeds [Sealed].
func Unseal(holder interface{ unseal() *Options }) *Options { return holder.unseal() }
