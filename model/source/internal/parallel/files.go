package parallel

import (
	"strconv"
	"strings"

	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/source/internal/adapters"
	"github.com/mc/mc/model/source/server"
)

// file is an open BufFile. It reads what was there when it was opened, and others see
// what it writes once it is closed: no file here outgrows the buffer.
type file struct {
	path, text string
	position   int
	written    bool
}

const undefinedFile = "58P01"

var (
	// files has each file under the pid of its file set's creator, and its name.
	files = map[string]string{}

	ownFiles func(ok bool)
)

// JudgeFiles declares the property own-files. Set-up only.
func JudgeFiles() {
	ownFiles = server.Assertion("own-files", "a worker that exits removes its own spool files, and touches no other's")
}

func folderOf(creator int) string { return strconv.Itoa(creator) + "/" }

// HasFiles reports whether the caller's file set has any.
func HasFiles() bool {
	for path := range files {
		if strings.HasPrefix(path, folderOf(pg.MyProc().Pid())) {
			return true
		}
	}
	return false
}

// CreateFile makes an empty one, in place of any other of that name.
//
//mc:c mc_create_file
func CreateFile(creator int, name string) adapters.Opaque {
	f := &file{path: folderOf(creator) + name}
	files[f.path] = ""
	return f
}

// OpenFile returns nil if it may be missing, and is.
//
//mc:c mc_open_file
func OpenFile(creator int, name string, mayBeMissing bool) adapters.Opaque {
	path := folderOf(creator) + name
	if text, found := files[path]; found {
		return &file{path: path, text: text}
	}
	if !mayBeMissing {
		adapters.Raise(undefinedFile, "the spool file to open is missing")
	}
	return nil
}

// DeleteFile removes one.
//
//mc:c mc_delete_file
func DeleteFile(creator int, name string, mayBeMissing bool) {
	path, found := folderOf(creator)+name, false
	model.Atomic(func() {
		_, found = files[path]
		delete(files, path)
	})
	if !found && !mayBeMissing {
		adapters.Raise(undefinedFile, "the spool file to delete is missing")
	}
}

// CreateFileSet is told that the caller has made one. Whatever it leaves there at its exit has leaked.
//
//mc:c mc_create_file_set
func CreateFileSet() {
	pg.RegisterOnShmemExit(func(int) {
		model.Atomic(func() {
			ownFiles(!HasFiles())
			deleteOwnFiles()
		})
	})
}

// DeleteFiles removes a whole set. A set is in its creator's own memory, so any other is a wild pointer.
//
//mc:c mc_delete_files
func DeleteFiles(creator int) {
	if creator == pg.MyProc().Pid() {
		deleteOwnFiles()
	} else {
		ownFiles(false)
	}
}

func deleteOwnFiles() {
	model.Atomic(func() {
		for path := range files {
			if strings.HasPrefix(path, folderOf(pg.MyProc().Pid())) {
				delete(files, path)
			}
		}
	})
}

// CloseFile writes it out.
//
//mc:c mc_close_file
func CloseFile(open adapters.Opaque) {
	if f := open.(*file); f.written {
		model.Atomic(func() {
			if _, found := files[f.path]; found {
				files[f.path] = f.text
			}
		})
	}
	*open.(*file) = file{}
}

func opened(open adapters.Opaque) *file {
	model.Assert(open.(*file).path != "", "a BufFile is used after BufFileClose")
	return open.(*file)
}

// WriteByte writes over what is at the position, or extends the file.
//
//mc:c mc_write_byte
func WriteByte(open adapters.Opaque, value int) {
	f := opened(open)
	f.text = f.text[:f.position] + string([]byte{byte(value)}) + f.text[min(f.position+1, len(f.text)):]
	f.position, f.written = f.position+1, true
}

// ReadByte returns -1 at the end.
//
//mc:c mc_read_byte
func ReadByte(open adapters.Opaque) int {
	f := opened(open)
	if f.position == len(f.text) {
		return -1
	}
	f.position++
	return int(f.text[f.position-1])
}

// Position is where the next byte is.
//
//mc:c mc_file_position
func Position(open adapters.Opaque) int { return opened(open).position }

// SeekToEnd moves it there.
//
//mc:c mc_seek_to_end
func SeekToEnd(open adapters.Opaque) { opened(open).position = len(opened(open).text) }

// Truncate cuts the file at a position.
//
//mc:c mc_truncate_file
func Truncate(open adapters.Opaque, length int) {
	f := opened(open)
	f.text = f.text[:min(length, len(f.text))]
	f.position, f.written = min(f.position, len(f.text)), true
}
