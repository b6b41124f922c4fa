package tree

import (
	"github.com/go-git/go-billy/v5"
	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/storage/filesystem"
	"github.com/go-git/go-git/v5/storage/filesystem/dotgit"
)

// borrowing is a repository's storage with the others that a clone made with --shared
// or --reference takes objects from. The library would read their whole index again
// for each object, which for PostgreSQL's history takes many minutes.
type borrowing struct {
	*filesystem.Storage
	lenders []*filesystem.ObjectStorage
}

func newStorage(gitDir billy.Filesystem) *borrowing {
	objects, options := cache.NewObjectLRUDefault(), filesystem.Options{AlternatesFS: osfs.New("/"), KeepDescriptors: true}
	b := &borrowing{Storage: filesystem.NewStorageWithOptions(gitDir, objects, options)}
	others, _ := dotgit.NewWithOptions(gitDir, dotgit.Options{AlternatesFS: options.AlternatesFS}).Alternates() // most have none
	for _, other := range others {
		b.lenders = append(b.lenders, filesystem.NewObjectStorageWithOptions(other, objects, filesystem.Options{MaxOpenDescriptors: 64}))
	}
	return b
}

func (b *borrowing) holder(hash plumbing.Hash) *filesystem.ObjectStorage {
	for _, lender := range b.lenders {
		if lender.HasEncodedObject(hash) == nil {
			return lender
		}
	}
	return &b.ObjectStorage
}

func (b *borrowing) EncodedObject(kind plumbing.ObjectType, hash plumbing.Hash) (plumbing.EncodedObject, error) {
	return b.holder(hash).EncodedObject(kind, hash)
}

func (b *borrowing) EncodedObjectSize(hash plumbing.Hash) (int64, error) {
	return b.holder(hash).EncodedObjectSize(hash)
}
