// C's `float _Complex` and `double _Complex`: the type and its operators.
//
// Annex G of the C standard says that a number with one infinite part is infinite, even if the other is a NaN. The
// textbook formulas for * and / can lose such an infinity, so a result of two NaNs gets a second look.
#ifndef GPUCC_COMPLEX_H
#define GPUCC_COMPLEX_H

#include "gpucc_builtins.h"

template <class T> struct gpucc_complex {
    T real, imag;

    gpucc_complex() = default;
    __host__ __device__ constexpr gpucc_complex(T real, T imag = 0) : real(real), imag(imag)
    {
    }
    template <class U>
    __host__ __device__ constexpr gpucc_complex(gpucc_complex<U> z) : real(T(z.real)), imag(T(z.imag))
    {
    }
    __host__ __device__ constexpr explicit operator bool() const
    {
        return real != 0 || imag != 0;
    }

    template <class U> __host__ __device__ gpucc_complex &operator+=(U other)
    {
        return *this = *this + other;
    }
    template <class U> __host__ __device__ gpucc_complex &operator-=(U other)
    {
        return *this = *this - other;
    }
    template <class U> __host__ __device__ gpucc_complex &operator*=(U other)
    {
        return *this = *this * other;
    }
    template <class U> __host__ __device__ gpucc_complex &operator/=(U other)
    {
        return *this = *this / other;
    }
};

// ---- Operators that work part by part. A real operand has no imaginary part, not even a zero. ----

template <class T> __host__ __device__ constexpr gpucc_complex<T> operator+(gpucc_complex<T> z)
{
    return z;
}

template <class T> __host__ __device__ constexpr gpucc_complex<T> operator-(gpucc_complex<T> z)
{
    return {-z.real, -z.imag};
}

template <class T> __host__ __device__ constexpr gpucc_complex<T> operator+(gpucc_complex<T> z, gpucc_complex<T> w)
{
    return {z.real + w.real, z.imag + w.imag};
}

template <class T> __host__ __device__ constexpr gpucc_complex<T> operator+(gpucc_complex<T> z, T x)
{
    return {z.real + x, z.imag};
}

template <class T> __host__ __device__ constexpr gpucc_complex<T> operator+(T x, gpucc_complex<T> z)
{
    return {x + z.real, z.imag};
}

template <class T> __host__ __device__ constexpr gpucc_complex<T> operator-(gpucc_complex<T> z, gpucc_complex<T> w)
{
    return {z.real - w.real, z.imag - w.imag};
}

template <class T> __host__ __device__ constexpr gpucc_complex<T> operator-(gpucc_complex<T> z, T x)
{
    return {z.real - x, z.imag};
}

template <class T> __host__ __device__ constexpr gpucc_complex<T> operator-(T x, gpucc_complex<T> z)
{
    return {x - z.real, -z.imag};
}

template <class T> __host__ __device__ constexpr gpucc_complex<T> operator*(gpucc_complex<T> z, T x)
{
    return {z.real * x, z.imag * x};
}

template <class T> __host__ __device__ constexpr gpucc_complex<T> operator*(T x, gpucc_complex<T> z)
{
    return {x * z.real, x * z.imag};
}

template <class T> __host__ __device__ constexpr gpucc_complex<T> operator/(gpucc_complex<T> z, T x)
{
    return {z.real / x, z.imag / x};
}

template <class T> __host__ __device__ constexpr bool operator==(gpucc_complex<T> z, gpucc_complex<T> w)
{
    return z.real == w.real && z.imag == w.imag;
}

template <class T> __host__ __device__ constexpr bool operator==(gpucc_complex<T> z, T x)
{
    return z.real == x && z.imag == 0;
}

template <class T> __host__ __device__ constexpr bool operator==(T x, gpucc_complex<T> z)
{
    return z == x;
}

template <class T> __host__ __device__ constexpr bool operator!=(gpucc_complex<T> z, gpucc_complex<T> w)
{
    return !(z == w);
}

template <class T> __host__ __device__ constexpr bool operator!=(gpucc_complex<T> z, T x)
{
    return !(z == x);
}

template <class T> __host__ __device__ constexpr bool operator!=(T x, gpucc_complex<T> z)
{
    return !(z == x);
}

// ---- Products and quotients ----

template <class T> __host__ __device__ bool gpucc_is_infinite(gpucc_complex<T> z)
{
    return isinf(z.real) || isinf(z.imag);
}

template <class T> __host__ __device__ bool gpucc_is_finite(gpucc_complex<T> z)
{
    return isfinite(z.real) && isfinite(z.imag);
}

// Finite parts that point the same way: in an infinite number, 1 for an infinity and 0 for the rest; else 0 for a NaN.
template <class T> __host__ __device__ gpucc_complex<T> gpucc_direction(gpucc_complex<T> z)
{
    if (gpucc_is_infinite(z))
        return {copysign(T(isinf(z.real) ? 1 : 0), z.real), copysign(T(isinf(z.imag) ? 1 : 0), z.imag)};
    return {isnan(z.real) ? T(0) : z.real, isnan(z.imag) ? T(0) : z.imag};
}

// nvcc may not fuse this with a sum. If it did, a number times its conjugate would not be real.
template <class T> __host__ __device__ T gpucc_rounded_product(T a, T b)
{
#ifdef __CUDA_ARCH__
    if constexpr (sizeof(T) == sizeof(float))
        return __fmul_rn(a, b);
    else
        return __dmul_rn(a, b);
#else
    return a * b;
#endif
}

template <class T> __host__ __device__ gpucc_complex<T> gpucc_textbook_product(gpucc_complex<T> z, gpucc_complex<T> w)
{
    return {gpucc_rounded_product(z.real, w.real) - gpucc_rounded_product(z.imag, w.imag),
            gpucc_rounded_product(z.real, w.imag) + gpucc_rounded_product(z.imag, w.real)};
}

// A product that came out as two NaNs is infinite after all if a factor was, or if a term overflowed.
template <class T>
__host__ __device__ __noinline__ gpucc_complex<T> gpucc_recover_product(gpucc_complex<T> z, gpucc_complex<T> w)
{
    if (gpucc_is_infinite(z) || gpucc_is_infinite(w) || gpucc_is_infinite(z * w.real) || gpucc_is_infinite(z * w.imag))
        return T(INFINITY) * gpucc_textbook_product(gpucc_direction(z), gpucc_direction(w));
    return {T(NAN), T(NAN)};
}

template <class T> __host__ __device__ gpucc_complex<T> operator*(gpucc_complex<T> z, gpucc_complex<T> w)
{
    const gpucc_complex<T> product = gpucc_textbook_product(z, w);
    return isnan(product.real) && isnan(product.imag) ? gpucc_recover_product(z, w) : product;
}

// No product of two floats overflows a double, so the textbook formula will do.
__host__ __device__ inline gpucc_complex<float> gpucc_complex_quotient(gpucc_complex<float> z, gpucc_complex<float> w)
{
    const double c = w.real, d = w.imag;
    return gpucc_textbook_product<double>(z, {c, -d}) / (c * c + d * d);
}

// Smith's method: dividing through by the divisor's larger part avoids squaring it.
__host__ __device__ inline gpucc_complex<double> gpucc_complex_quotient(gpucc_complex<double> z,
                                                                        gpucc_complex<double> w)
{
    if (fabs(w.real) < fabs(w.imag)) { // multiply both by -i
        z = {z.imag, -z.real};
        w = {w.imag, -w.real};
    }
    // Scaling both leaves the quotient alone. It keeps the sums below from overflowing, and tiny terms from vanishing.
    const double largest = fmax(fabs(w.real), fmax(fabs(z.real), fabs(z.imag)));
    const double scale = largest > DBL_MAX / 2 && fabs(w.real) > 1 ? 0.5 : largest < 1 ? 1 / DBL_EPSILON : 1;
    const double a = z.real * scale, b = z.imag * scale, c = w.real * scale, d = w.imag * scale;

    const double ratio = d / c, divisor = c + gpucc_rounded_product(d, ratio);
    if (fabs(ratio) < DBL_MIN && d != 0 && fabs(c) > 1) // the ratio has lost some of d's digits
        return {(a + gpucc_rounded_product(d, b / c)) / divisor, (b - gpucc_rounded_product(d, a / c)) / divisor};
    return {(a + gpucc_rounded_product(b, ratio)) / divisor, (b - gpucc_rounded_product(a, ratio)) / divisor};
}

template <class T> __host__ __device__ gpucc_complex<T> operator/(gpucc_complex<T> z, gpucc_complex<T> w)
{
    const gpucc_complex<T> quotient = gpucc_complex_quotient(z, w);
    if (!isnan(quotient.real) || !isnan(quotient.imag))
        return quotient;
    if (w == T(0))
        return copysign(T(INFINITY), w.real) * z;
    const gpucc_complex<T> conjugate(w.real, -w.imag);
    if (gpucc_is_infinite(z) && gpucc_is_finite(w))
        return T(INFINITY) * gpucc_textbook_product(gpucc_direction(z), conjugate);
    if (gpucc_is_finite(z) && gpucc_is_infinite(w))
        return T(0) * gpucc_textbook_product(z, gpucc_direction(conjugate));
    return quotient;
}

template <class T> __host__ __device__ gpucc_complex<T> operator/(T x, gpucc_complex<T> z)
{
    return gpucc_complex<T>(x) / z;
}

#endif
