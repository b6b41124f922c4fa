/* The one configuration that mc reads: 64-bit Linux with assertions, and no optional library. */
#define __GNUC__ 4
#define __x86_64__ 1
#define __linux__ 1
#define USE_ASSERT_CHECKING 1

#define PG_VERSION_STR "PostgreSQL " PG_VERSION
#define PACKAGE_VERSION PG_VERSION

#define SIZEOF_BOOL 1
#define SIZEOF_LONG 8
#define SIZEOF_LONG_LONG 8
#define SIZEOF_SIZE_T 8
#define SIZEOF_VOID_P 8
#define SIZEOF_OFF_T 8
#define SIZEOF_INTMAX_T 8
#define ALIGNOF_SHORT 2
#define ALIGNOF_INT 4
#define ALIGNOF_LONG 8
#define ALIGNOF_INT64_T 8
#define ALIGNOF_DOUBLE 8
#define MAXIMUM_ALIGNOF 8
#define HAVE_LONG_INT_64 1
#define INT64_MODIFIER "l"
#define PG_USE_STDBOOL 1
#define HAVE_STDBOOL_H 1
#define HAVE__BOOL 1
#define HAVE_STDINT_H 1

#define BLCKSZ 8192
#define XLOG_BLCKSZ 8192
#define RELSEG_SIZE 131072
#define DEF_PGPORT 5432
#define DEF_PGPORT_STR "5432"
#define MEMSET_LOOP_LIMIT 0
#define PG_PRINTF_ATTRIBUTE printf
#define PG_C_PRINTF_ATTRIBUTE printf
#define pg_restrict

#define HAVE_ATOMICS 1
#define HAVE_SPINLOCKS 1
#define HAVE_SOCKLEN_T 1
#define HAVE_LOCALE_T 1
#define HAVE_INET_ATON 1
#define HAVE_MKDTEMP 1
#define HAVE_DECL_FDATASYNC 1
#define HAVE_DECL_STRLCAT 1
#define HAVE_DECL_STRLCPY 1
#define HAVE_DECL_STRNLEN 1
#define HAVE_DECL_STRSEP 1
#define HAVE_DECL_PREADV 1
#define HAVE_DECL_PWRITEV 1
