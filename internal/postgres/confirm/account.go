package confirm

import (
	"errors"
	"fmt"
	"os"
	"os/user"
	"strconv"
)

// account is who the servers run as. A nil account is the caller's own.
type account struct{ uid, gid int }

func findAccount(name string) (*account, error) {
	self := os.Geteuid()
	if name == "" {
		if self == 0 {
			return nil, errors.New("PostgreSQL does not run as root; name an unprivileged account, as in --user nobody")
		}
		return nil, nil
	}
	u, err := user.Lookup(name)
	if err != nil {
		return nil, fmt.Errorf("--user %s: there is no such account", name)
	}
	uid, uidErr := strconv.Atoi(u.Uid)
	gid, gidErr := strconv.Atoi(u.Gid)
	switch {
	case uidErr != nil || gidErr != nil:
		return nil, fmt.Errorf("--user %s: the account has no numeric ID", name)
	case uid == 0:
		return nil, fmt.Errorf("--user %s: PostgreSQL does not run as root", name)
	case uid == self:
		return nil, nil
	case self != 0:
		return nil, fmt.Errorf("--user %s: only root can run the servers as another account", name)
	}
	return &account{uid, gid}, nil
}
