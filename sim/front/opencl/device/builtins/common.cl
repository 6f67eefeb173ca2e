/* Common and geometric functions. */

#define CLAMP_BY_SCALARS(N, T) BUILTIN T##N clamp(T##N x, T low, T high) { return clamp(x, (T##N)low, (T##N)high); }
#define BOUNDS(T, least, greatest)                             \
  BINARY(T, min, T, T, least) VECTORS(MAP_FIRST, T, min, T)    \
  BINARY(T, max, T, T, greatest) VECTORS(MAP_FIRST, T, max, T) \
  TERNARY(T, clamp, min(max(x, y), z)) VECTORS(CLAMP_BY_SCALARS, T)
#define INTEGER_BOUNDS(T, S, U) BOUNDS(T, y < x ? y : x, y > x ? y : x)
INTEGER_TYPES(INTEGER_BOUNDS)
BOUNDS(float, fmin(x, y), fmax(x, y))

UNARY(float, degrees, float, x * 57.295779513082321f)
UNARY(float, radians, float, x * 0.017453292519943295f)
UNARY(float, sign, float, isnan(x) ? 0.0f : x == 0 ? x : copysign(1.0f, x))
BINARY(float, step, float, float, y < x ? 0.0f : 1.0f)
TERNARY(float, mix, x + (y - x) * z)
TERNARY(float, smoothstep, ({
  float t = clamp((z - x) / (y - x), 0.0f, 1.0f);
  t * t * (3 - 2 * t);
}))

#define WITH_SCALARS(N, T)                                                     \
  BUILTIN T##N mix(T##N x, T##N y, T share) { return mix(x, y, (T##N)share); } \
  BUILTIN T##N step(T edge, T##N x) { return step((T##N)edge, x); }            \
  BUILTIN T##N smoothstep(T low, T high, T##N x) { return smoothstep((T##N)low, (T##N)high, x); }
VECTORS(WITH_SCALARS, float)

BUILTIN float dot(float x, float y) { return x * y; }
BUILTIN float dot(float2 x, float2 y) { return x.x * y.x + x.y * y.y; }
BUILTIN float dot(float3 x, float3 y) { return dot(x.xy, y.xy) + x.z * y.z; }
BUILTIN float dot(float4 x, float4 y) { return dot(x.xyz, y.xyz) + x.w * y.w; }
BUILTIN float3 cross(float3 x, float3 y) { return x.yzx * y.zxy - x.zxy * y.yzx; }
BUILTIN float4 cross(float4 x, float4 y) { return (float4)(cross(x.xyz, y.xyz), 0); }

/* A power of two that brings a vector to where its squares neither overflow nor vanish. */
static float safe_scale(float squares) { return squares < 0x1p-100f ? 0x1p90f : isinf(squares) ? 0x1p-66f : 1; }

#define GEOMETRY(T)                                                                     \
  BUILTIN float fast_length(T x) { return sqrt(dot(x, x)); }                            \
  BUILTIN float fast_distance(T x, T y) { return fast_length(x - y); }                  \
  BUILTIN T fast_normalize(T x) { return dot(x, x) == 0 ? x : x / fast_length(x); }     \
  BUILTIN float distance(T x, T y) { return length(x - y); }                            \
  BUILTIN float length(T x) {                                                           \
    float scale = safe_scale(dot(x, x));                                                \
    return scale == 1 ? fast_length(x) : fast_length(x * scale) / scale;                \
  }                                                                                     \
  BUILTIN T normalize(T x) {                                                            \
    x *= safe_scale(dot(x, x));                                                         \
    return fast_normalize(isinf(dot(x, x)) ? copysign(step(INFINITY, fabs(x)), x) : x); \
  }
GEOMETRY(float)
GEOMETRY(float2)
GEOMETRY(float3)
GEOMETRY(float4)
