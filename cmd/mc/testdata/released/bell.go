package bell

import "github.com/mc/mc/model"

func Model() { model.Process("ringer", ring) }

//mc:mirrors bell.c:ring
func ring() { model.Maybe() }
