// NVRTC has built in all that device code takes from the toolkit's header of this name.
