/* Defines a function for every type and width. The cores have no vector unit, so a vector function is a loop over the
 * scalar one, which the optimiser unrolls. */
#define BUILTIN __attribute__((overloadable))

/* Each calls F(width, ...). */
#define VECTORS(F, ...) F(2, __VA_ARGS__) F(3, __VA_ARGS__) F(4, __VA_ARGS__) F(8, __VA_ARGS__) F(16, __VA_ARGS__)
#define WIDTHS(F, ...) F(, __VA_ARGS__) VECTORS(F, __VA_ARGS__)

/* Each calls F(type, the signed type of its size, the unsigned one). */
#define SIGNED_TYPES(F) F(char, char, uchar) F(short, short, ushort) F(int, int, uint) F(long, long, ulong)
#define UNSIGNED_TYPES(F) F(uchar, char, uchar) F(ushort, short, ushort) F(uint, int, uint) F(ulong, long, ulong)
#define INTEGER_TYPES(F) SIGNED_TYPES(F) UNSIGNED_TYPES(F)
#define ALL_TYPES(F) INTEGER_TYPES(F) F(float, int, uint)

/* Calls F(address space, ...) for each that can be written. */
#define SPACES(F, ...) F(global, __VA_ARGS__) F(local, __VA_ARGS__) F(private, __VA_ARGS__)

#define BITS(T) (8 * (int)sizeof(T))
#define IS_SIGNED(T) ((T)-1 < 0)
#define GREATEST(T) ((T)(ULONG_MAX >> (64 - BITS(T) + IS_SIGNED(T))))
#define LEAST(T) ((T)~GREATEST(T))

#define EACH(N) _Pragma("unroll") for (int i = 0; i < N; i++)

/* A function's body that returns a vector of type R whose element i is `element`. */
#define ELEMENTS(N, R, element)  \
  {                              \
    R##N result = 0;             \
    EACH(N) result[i] = element; \
    return result;               \
  }

/* The vector forms of R f(A), R f(A, B) and R f(A, B, C). */
#define MAP1(N, R, f, A) BUILTIN R##N f(A##N x) ELEMENTS(N, R, f(x[i]))
#define MAP2(N, R, f, A, B) BUILTIN R##N f(A##N x, B##N y) ELEMENTS(N, R, f(x[i], y[i]))
#define MAP3(N, R, f, A, B, C) BUILTIN R##N f(A##N x, B##N y, C##N z) ELEMENTS(N, R, f(x[i], y[i], z[i]))

/* The form of T f(T, B) whose second argument stays a scalar. */
#define MAP_FIRST(N, T, f, B) BUILTIN T##N f(T##N x, B y) { return f(x, (B##N)y); }

/* A function of x, of x and y, or of x, y and z, in every width. */
#define UNARY(R, f, A, value) BUILTIN R f(A x) { return value; } VECTORS(MAP1, R, f, A)
#define BINARY(R, f, A, B, value) BUILTIN R f(A x, B y) { return value; } VECTORS(MAP2, R, f, A, B)
#define TERNARY(T, f, value) BUILTIN T f(T x, T y, T z) { return value; } VECTORS(MAP3, T, f, T, T, T)
