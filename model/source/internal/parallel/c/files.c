/*
 * Read after worker.c. mc knows memory by its type, so these stand-ins follow the two
 * layouts that it writes: a file of changes has records, each a length and so many bytes,
 * and a file of subtransactions has a count and then an array. Each number takes one byte.
 */
#include "server.h"

void	   *mc_create_file(int creator, const char *name);
void	   *mc_open_file(int creator, const char *name, bool may_be_missing);

struct BufFile
{
	void	   *open;
	bool		of_subtransactions;
	/* What is still to be written of the current record. */
	int			owed;
};

static BufFile *
mc_buffile(void *open, const char *name)
{
	BufFile    *file;

	if (open == NULL)
		return NULL;
	file = palloc(sizeof(BufFile));
	file->open = open;
	file->of_subtransactions = strcmp(name + strlen(name) - strlen("subxacts"), "subxacts") == 0;
	return file;
}

void
standin_FileSetInit(FileSet *set)
{
	set->creator_pid = MyProcPid;
	mc_create_file_set();
}

void standin_FileSetDeleteAll(FileSet *set) { mc_delete_files(set == NULL ? 0 : set->creator_pid); }
BufFile *standin_BufFileCreateFileSet(FileSet *set, const char *name) { return mc_buffile(mc_create_file(set->creator_pid, name), name); }
void standin_BufFileDeleteFileSet(FileSet *set, const char *name, bool may_be_missing) { mc_delete_file(set->creator_pid, name, may_be_missing); }
void standin_BufFileClose(BufFile *file) { mc_close_file(file->open); }
void standin_BufFileTruncateFileSet(BufFile *file, int piece, off_t length) { mc_truncate_file(file->open, length); }

BufFile *
standin_BufFileOpenFileSet(FileSet *set, const char *name, int mode, bool may_be_missing)
{
	return mc_buffile(mc_open_file(set->creator_pid, name, may_be_missing), name);
}

void
standin_BufFileTell(BufFile *file, int *piece, off_t *position)
{
	*piece = 0;
	*position = mc_file_position(file->open);
}

int
standin_BufFileSeek(BufFile *file, int piece, off_t distance, int from)
{
	if (from != SEEK_END || distance != 0)
		__mc_trap("BufFileSeek", "the stand-in goes only to the end");
	mc_seek_to_end(file->open);
	return 0;
}

static void
mc_write_number(BufFile *file, long number)
{
	if (number < 0 || number > UCHAR_MAX)
		__mc_trap("BufFileWrite", "the stand-in keeps numbers up to 255");
	mc_write_byte(file->open, number);
}

void
standin_BufFileWrite(BufFile *file, const void *data, size_t size)
{
	if (file->of_subtransactions && mc_file_position(file->open) == 0)
		mc_write_number(file, *(const uint32 *) data);
	else if (file->of_subtransactions)
		for (int i = 0; i < size / sizeof(SubXactInfo); i++)
		{
			mc_write_number(file, ((const SubXactInfo *) data)[i].xid);
			mc_write_number(file, ((const SubXactInfo *) data)[i].offset);
		}
	else if (file->owed == 0 && size == sizeof(int))
	{
		file->owed = *(const int *) data;
		mc_write_number(file, file->owed);
	}
	else
		for (int i = 0; i < size; i++, file->owed--)
			mc_write_number(file, ((const char *) data)[i]);
}

static int
mc_read_number(BufFile *file)
{
	int			number = mc_read_byte(file->open);

	if (number < 0)
		elog(ERROR, "a spool file ends too soon");
	return number;
}

size_t
standin_BufFileReadMaybeEOF(BufFile *file, void *length)
{
	int			number = mc_read_byte(file->open);

	if (number < 0)
		return 0;
	*(int *) length = number;
	return sizeof(int);
}

void
standin_BufFileReadExact(BufFile *file, void *data, size_t size)
{
	if (file->of_subtransactions && mc_file_position(file->open) == 0)
		*(uint32 *) data = mc_read_number(file);
	else if (file->of_subtransactions)
		for (int i = 0; i < size / sizeof(SubXactInfo); i++)
		{
			((SubXactInfo *) data)[i].xid = mc_read_number(file);
			((SubXactInfo *) data)[i].offset = mc_read_number(file);
		}
	else
		for (int i = 0; i < size; i++)
			((char *) data)[i] = mc_read_number(file);
}

int
standin_my_log2(long number)
{
	int			bits = 0;

	while (1L << bits < number)
		bits++;
	return bits;
}

uint32 standin_pg_ceil_log2_32(uint32 number) { return standin_my_log2(number); }
