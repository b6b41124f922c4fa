/* The one target for which C is read: 64 bits, little-endian, with a signed char. */
#define __STDC__ 1
#define __STDC_HOSTED__ 1
#define __STDC_VERSION__ 201112L
#define __SIZE_TYPE__ unsigned long
#define __PTRDIFF_TYPE__ long
#define __WCHAR_TYPE__ int
#define __extension__
#define __FUNCTION__ __func__
#define __typeof_unqual__ __typeof__
#define __builtin_offsetof(type, member) ((unsigned long) &(((type *) 0)->member))
#define __builtin_expect(value, likely) (value)

int __predefined_declarator;
typedef unsigned long __predefined_size_t;
typedef int __predefined_wchar_t;
typedef long __predefined_ptrdiff_t;
typedef void *__builtin_va_list;

/* Before a global: all processes see one copy of it. */
#define MC_SHARED __attribute__((mc_shared))

/* Zeroed memory, which takes the type of the first pointer that it is given to. */
void *__mc_alloc(unsigned long size);
/* The same, but its first member starts as key. */
void *__mc_alloc_keyed(unsigned long size, unsigned long key);
/* The same, but it starts as a copy of old. */
void *__mc_realloc(void *old, unsigned long size);
/* Ends the run as unchecked. Both arguments are string literals. */
void __mc_trap(const char *name, const char *reason);
int __mc_setjmp(void);
void *__mc_va_arg(void *list);
