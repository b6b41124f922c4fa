/* Stands in for every system header: the types, constants and prototypes that portable C takes from them. */
#ifndef __MC_SYSTEM_H
#define __MC_SYSTEM_H

#define NULL ((void *) 0)
#define offsetof(type, member) __builtin_offsetof(type, member)
#define bool _Bool
#define true 1
#define false 0
#define __bool_true_false_are_defined 1
#define static_assert _Static_assert
#define alignas _Alignas
#define alignof _Alignof
#define noreturn _Noreturn

typedef unsigned long size_t, uintptr_t, uintmax_t, uint64_t, dev_t, ino_t, nlink_t, sigset_t, pthread_t;
typedef long ssize_t, ptrdiff_t, intptr_t, intmax_t, int64_t, off_t, time_t, clock_t, suseconds_t;
typedef signed char int8_t;
typedef unsigned char uint8_t;
typedef short int16_t;
typedef unsigned short uint16_t, sa_family_t, in_port_t;
typedef int int32_t, pid_t, key_t, wchar_t, sig_atomic_t, clockid_t;
typedef unsigned int uint32_t, uid_t, gid_t, mode_t, socklen_t, wint_t;
typedef struct { long long widest; long double wider; } max_align_t;
typedef struct __mc_file FILE;
typedef struct __mc_dir DIR;
typedef struct __mc_locale *locale_t;
typedef struct { long bits[16]; } fd_set;
typedef long __m128i;

#define CHAR_BIT 8
#define SCHAR_MIN (-128)
#define SCHAR_MAX 127
#define UCHAR_MAX 255
#define CHAR_MIN SCHAR_MIN
#define CHAR_MAX SCHAR_MAX
#define SHRT_MIN (-32768)
#define SHRT_MAX 32767
#define USHRT_MAX 65535
#define INT_MAX 2147483647
#define INT_MIN (-INT_MAX - 1)
#define UINT_MAX 4294967295U
#define LONG_MAX 9223372036854775807L
#define LONG_MIN (-LONG_MAX - 1)
#define ULONG_MAX 18446744073709551615UL
#define LLONG_MAX 9223372036854775807LL
#define LLONG_MIN (-LLONG_MAX - 1)
#define ULLONG_MAX 18446744073709551615ULL
#define INT8_MIN SCHAR_MIN
#define INT8_MAX SCHAR_MAX
#define UINT8_MAX UCHAR_MAX
#define INT16_MIN SHRT_MIN
#define INT16_MAX SHRT_MAX
#define UINT16_MAX USHRT_MAX
#define INT32_MIN INT_MIN
#define INT32_MAX INT_MAX
#define UINT32_MAX UINT_MAX
#define INT64_MIN LONG_MIN
#define INT64_MAX LONG_MAX
#define UINT64_MAX ULONG_MAX
#define SIZE_MAX ULONG_MAX
#define SSIZE_MAX LONG_MAX
#define INT64_C(n) n##L
#define UINT64_C(n) n##UL
#define PRId64 "ld"
#define PRIi64 "li"
#define PRIu64 "lu"
#define PRIx64 "lx"
#define PRIX64 "lX"
#define PRId32 "d"
#define PRIu32 "u"
#define PRIx32 "x"
#define INT32_C(n) n
#define UINT32_C(n) n##U
#define UINTPTR_MAX ULONG_MAX
#define DBL_DIG 15
#define PATH_MAX 4096
#define IOV_MAX 1024
#define NI_MAXHOST 1025
#define NI_MAXSERV 32
#define DBL_MAX 1.7976931348623157e308
#define FLT_MAX 3.40282347e38F

typedef __builtin_va_list va_list;
#define va_start(list, last) __mc_trap("va_start", "variable arguments cannot be read")
#define va_arg(list, type) (*(type *) __mc_va_arg(list))
#define va_copy(to, from) ((to) = (from))
#define va_end(list) ((void) 0)

typedef int jmp_buf[1], sigjmp_buf[1];
#define setjmp(buffer) __mc_setjmp()
#define sigsetjmp(buffer, mask) __mc_setjmp()

extern int errno;
enum { EPERM = 1, ENOENT, ESRCH, EINTR, EIO, EBADF = 9, ECHILD, ENOMEM = 12, EACCES, EBUSY = 16, EEXIST, ENOTDIR = 20, EISDIR, EINVAL,
	ENFILE, EMFILE, ENOSPC = 28, EROFS = 30, EPIPE = 32, EDOM, ERANGE, ENOSYS = 38, ECONNABORTED = 103, ECONNRESET, ETIMEDOUT = 110 };
enum { EXDEV = 18, ENODEV, EFBIG = 27, ENAMETOOLONG = 36, ENOTEMPTY = 39, EOVERFLOW = 75, EOPNOTSUPP = 95, ECONNREFUSED = 111, EINPROGRESS = 115 };
#define EAGAIN 11
#define EWOULDBLOCK EAGAIN

#define SIGHUP 1
#define SIGINT 2
#define SIGQUIT 3
#define SIGABRT 6
#define SIGFPE 8
#define SIGKILL 9
#define SIGUSR1 10
#define SIGSEGV 11
#define SIGUSR2 12
#define SIGPIPE 13
#define SIGALRM 14
#define SIGTERM 15
#define SIGCHLD 17
#define SIGCONT 18
#define SIGSTOP 19
#define SIGTTIN 21
#define SIGTTOU 22
#define SIGURG 23
#define SIGWINCH 28
#define SIG_BLOCK 0
#define SIG_UNBLOCK 1
#define SIG_SETMASK 2
#define WNOHANG 1
void __mc_signal_ignored(int);
void __mc_signal_default(int);
#define SIG_IGN __mc_signal_ignored
#define SIG_DFL __mc_signal_default
int kill(pid_t, int);
pid_t getpid(void);

#define O_RDONLY 0
#define O_WRONLY 1
#define O_RDWR 2
#define O_CREAT 0100
#define O_EXCL 0200
#define O_TRUNC 01000
#define O_APPEND 02000
#define O_DSYNC 010000
#define O_SYNC 04010000
#define S_IRUSR 0400
#define S_IWUSR 0200
#define S_IRWXU 0700
#define F_OK 0
#define W_OK 2
#define R_OK 4
#define STDIN_FILENO 0
#define STDOUT_FILENO 1
#define STDERR_FILENO 2
#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2
#define EOF (-1)
#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define CLOCK_REALTIME 0
#define CLOCK_MONOTONIC 1
extern FILE *stdin, *stdout, *stderr;

struct timeval { time_t tv_sec; suseconds_t tv_usec; };
struct timespec { time_t tv_sec; long tv_nsec; };
struct tm { int tm_sec, tm_min, tm_hour, tm_mday, tm_mon, tm_year, tm_wday, tm_yday, tm_isdst; };
struct pollfd { int fd; short events, revents; };
struct iovec { void *iov_base; size_t iov_len; };
struct stat { dev_t st_dev; ino_t st_ino; mode_t st_mode; off_t st_size; time_t st_mtime; };
struct dirent { char d_name[256]; };
struct rusage { struct timeval ru_utime, ru_stime; };
struct sockaddr { sa_family_t sa_family; char sa_data[14]; };
struct sockaddr_storage { sa_family_t ss_family; char padding[126]; };
struct sockaddr_un { sa_family_t sun_family; char sun_path[108]; };

#define malloc(size) __mc_alloc(size)
#define calloc(count, size) __mc_alloc((size_t) (count) * (size))
#define realloc(old, size) __mc_realloc(old, size)
void free(void *);
void abort(void);
void *memset(void *, int, size_t);
void *memcpy(void *, const void *, size_t);
void *memmove(void *, const void *, size_t);
int memcmp(const void *, const void *, size_t);
size_t strlen(const char *);
int strcmp(const char *, const char *);
int strncmp(const char *, const char *, size_t);
char *strcpy(char *, const char *);
size_t strlcpy(char *, const char *, size_t);
int snprintf(char *, size_t, const char *, ...);
int sprintf(char *, const char *, ...);
char *strncpy(char *, const char *, size_t), *strchr(const char *, int), *strrchr(const char *, int), *strstr(const char *, const char *);
char *strdup(const char *), *strerror(int), *getenv(const char *);

#endif
