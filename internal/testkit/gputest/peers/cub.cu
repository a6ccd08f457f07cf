// The events of events_test.go, in CUB. Maps go through Thrust, which is built on it.
// Floats are summed in float32, as its users would, and a result is copied to the host.

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <string>

#include <cub/device/device_histogram.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_select.cuh>
#include <cuda_fp8.h>
#include <thrust/complex.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/gather.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/scatter.h>
#include <thrust/transform.h>

template <class T> using Vector = thrust::device_vector<T>;
template <class T> T *raw(Vector<T> &v) { return thrust::raw_pointer_cast(v.data()); }

const int rowWidth = 1000;

void check(cudaError_t error) {
	if (error != cudaSuccess) fprintf(stderr, "cub: %s\n", cudaGetErrorString(error)), exit(1);
}

// Doubles the number of calls until they take a fifth of a second.
template <class Work> double secondsEach(Work work) {
	work();
	for (long calls = 1;; calls *= 2) {
		check(cudaDeviceSynchronize());
		auto start = std::chrono::steady_clock::now();
		for (long i = 0; i < calls; i++) work();
		check(cudaDeviceSynchronize());
		double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
		if (seconds > 0.2) return seconds / calls;
	}
}

// Times a call that takes temporary storage and its size, which are set up beforehand.
template <class Call> double withStorage(Call call) {
	size_t bytes = 0;
	check(call(nullptr, bytes));
	Vector<char> storage(bytes);
	return secondsEach([&] { check(call(raw(storage), bytes)); });
}

// As withStorage, for a call that also takes where its result goes.
template <class Result, class Call> double withResult(Call call) {
	Vector<char> result(sizeof(Result));
	return withStorage([&](void *storage, size_t &bytes) {
		Result onHost;
		check(call(storage, bytes, (Result *)raw(result)));
		return cudaMemcpy(&onHost, raw(result), sizeof onHost, cudaMemcpyDeviceToHost);
	});
}

// Normal makes a normally distributed number from a hash of its index.
struct Normal {
	unsigned long long seed;
	__device__ float operator()(int i) const {
		unsigned long long bits = (i + (seed << 32)) * 0x9e3779b97f4a7c15ull;
		for (int round = 0; round < 2; round++) bits = (bits ^ bits >> 31) * 0x9e3779b97f4a7c15ull;
		return sqrtf(-2 * logf(((bits >> 40) + 1) * 0x1p-24f)) * cospif((bits >> 16 & 0xffffff) * 0x1p-23f);
	}
};

template <class T> struct To {
	template <class S> __host__ __device__ T operator()(S x) const { return T(x); }
};
struct AddFloat8 {
	__device__ __nv_fp8_e4m3 operator()(__nv_fp8_e4m3 a, __nv_fp8_e4m3 b) const { return __nv_fp8_e4m3(float(a) + float(b)); }
};
struct Exp {
	__device__ float operator()(float x) const { return expf(x); }
};
struct Positive {
	__device__ bool operator()(float x) const { return x > 0; }
};
struct Clamp {
	__device__ float operator()(float x, float y) const { return fminf(fmaxf(3 * x + y, -1), 1); }
};
struct Product {
	const float *x, *y;
	bool ofDifference;
	__host__ __device__ float operator()(int i) const { return ofDifference ? (x[i] - y[i]) * (x[i] - y[i]) : x[i] * y[i]; }
};
struct RowStart {
	__host__ __device__ int operator()(int row) const { return row * rowWidth; }
};

const auto indexes = thrust::make_counting_iterator(0);

template <class T> Vector<T> converted(Vector<float> &x) {
	Vector<T> v(x.size());
	thrust::transform(x.begin(), x.end(), v.begin(), To<T>());
	return v;
}

template <class D, class S, class F> double unary(Vector<float> &x, F f) {
	Vector<S> a = converted<S>(x);
	Vector<D> dst(x.size());
	return secondsEach([&] { thrust::transform(thrust::cuda::par_nosync, raw(a), raw(a) + a.size(), raw(dst), f); });
}

template <class T, class F = thrust::plus<T>> double binary(Vector<float> &x, Vector<float> &y, F f = F()) {
	Vector<T> a = converted<T>(x), b = converted<T>(y), dst(x.size());
	return secondsEach([&] { thrust::transform(thrust::cuda::par_nosync, raw(a), raw(a) + a.size(), raw(b), raw(dst), f); });
}

template <class Total, class Terms> double sum(Terms terms, int n) {
	return withResult<Total>([&](void *s, size_t &bytes, Total *total) { return cub::DeviceReduce::Sum(s, bytes, terms, total, n); });
}

template <class T> double sortKeys(Vector<float> &x) {
	Vector<T> a = converted<T>(x), dst(x.size());
	return withStorage([&](void *s, size_t &bytes) { return cub::DeviceRadixSort::SortKeys(s, bytes, raw(a), raw(dst), int(a.size())); });
}

template <class T> double cumSum(Vector<float> &x) {
	Vector<T> a = converted<T>(x), dst(x.size());
	return withStorage([&](void *s, size_t &bytes) { return cub::DeviceScan::InclusiveSum(s, bytes, raw(a), raw(dst), int(a.size())); });
}

// Leaves the indexes of x's elements, from the lowest, in order.
double argSort(Vector<float> &x, Vector<int> &order) {
	int n = x.size();
	Vector<int> positions(indexes, indexes + n);
	Vector<float> sorted(n);
	return withStorage([&](void *s, size_t &bytes) { return cub::DeviceRadixSort::SortPairs(s, bytes, raw(x), raw(sorted), raw(positions), raw(order), n); });
}

// Thrust's scatter leaves a repeated index to chance, and neither it nor gather checks one.
double byIndex(const std::string &name, Vector<float> &x, Vector<float> &y, Vector<float> &dst) {
	int n = x.size();
	Vector<int> order(n), counts(256);
	if (double seconds = argSort(y, order); name == "ArgSort/float32" || name == "TopK/float32") return seconds; // CUB has no top k
	if (name == "Take/float32") return secondsEach([&] { thrust::gather(thrust::cuda::par_nosync, raw(order), raw(order) + n, raw(x), raw(dst)); });
	if (name == "Put/float32") return secondsEach([&] { thrust::scatter(thrust::cuda::par_nosync, raw(x), raw(x) + n, raw(order), raw(dst)); });
	Vector<unsigned char> a(order);
	return withStorage([&](void *s, size_t &bytes) { return cub::DeviceHistogram::HistogramEven(s, bytes, raw(a), raw(counts), 257, 0, 256, n); });
}

// Returns the seconds for one call, or 0 if there is no such event here.
double race(const std::string &name, int n) {
	Vector<float> x(n), y(n), dst(n);
	thrust::transform(indexes, indexes + n, x.begin(), Normal{1});
	thrust::transform(indexes, indexes + n, y.begin(), Normal{2});

	if (name == "Copy") return secondsEach([&] { check(cudaMemcpyAsync(raw(dst), raw(x), n * sizeof(float), cudaMemcpyDeviceToDevice)); });
	if (name == "Add/int8") return binary<signed char>(x, y);
	if (name == "Add/Float8E4M3") return binary<__nv_fp8_e4m3>(x, y, AddFloat8());
	if (name == "Add/Float16") return binary<__half>(x, y);
	if (name == "Add/BFloat16") return binary<__nv_bfloat16>(x, y);
	if (name == "Add/float32") return binary<float>(x, y);
	if (name == "Add/float64") return binary<double>(x, y);
	if (name == "Add/complex128") return binary<thrust::complex<double>>(x, y);
	if (name == "Exp/float32") return unary<float, float>(x, Exp());
	if (name == "Convert/Float8E4M3/float32") return unary<__nv_fp8_e4m3, float>(x, To<__nv_fp8_e4m3>());
	if (name == "Convert/Float16/float32") return unary<__half, float>(x, To<__half>());
	if (name == "Convert/BFloat16/float32") return unary<__nv_bfloat16, float>(x, To<__nv_bfloat16>());
	if (name == "Convert/float32/int8") return unary<float, signed char>(x, To<float>());
	if (name == "Formula/clamp") return binary<float>(x, y, Clamp());

	if (name == "Sum/float32") return sum<float>(raw(x), n);
	if (name == "Sum/BFloat16") {
		auto a = converted<__nv_bfloat16>(x);
		return sum<float>(thrust::make_transform_iterator(raw(a), To<float>()), n);
	}
	if (name == "Sum/int32") {
		auto a = converted<int>(x);
		return sum<long long>(raw(a), n);
	}
	if (name == "Dot/float32" || name == "Formula/distance")
		return sum<float>(thrust::make_transform_iterator(indexes, Product{raw(x), raw(y), name != "Dot/float32"}), n);
	if (name == "MaxOf/float32")
		return withResult<float>([&](void *s, size_t &bytes, float *most) { return cub::DeviceReduce::Max(s, bytes, raw(x), most, n); });
	if (name == "ArgMax/float32") {
		typedef cub::KeyValuePair<int, float> Found;
		return withResult<Found>([&](void *s, size_t &bytes, Found *found) { return cub::DeviceReduce::ArgMax(s, bytes, raw(x), found, n); });
	}
	if (name == "Filter/float32") {
		Vector<bool> half(n);
		thrust::transform(y.begin(), y.end(), half.begin(), Positive());
		return withResult<int>([&](void *s, size_t &bytes, int *kept) { return cub::DeviceSelect::Flagged(s, bytes, raw(x), raw(half), raw(dst), kept, n); });
	}
	if (name == "Sort/float32") return sortKeys<float>(x);
	if (name == "Sort/float64") return sortKeys<double>(x);
	if (name == "CumSum/float32") return cumSum<float>(x);
	if (name == "CumSum/int32") return cumSum<int>(x);
	if (name == "ArgSort/float32" || name == "TopK/float32" || name == "Take/float32" || name == "Put/float32" || name == "Histogram/uint8")
		return byIndex(name, x, y, dst);
	if (name == "Formula/rowsums") {
		auto starts = thrust::make_transform_iterator(indexes, RowStart());
		return withStorage([&](void *s, size_t &bytes) { return cub::DeviceSegmentedReduce::Sum(s, bytes, raw(x), raw(dst), n / rowWidth, starts, starts + 1); });
	}
	if (name == "Reference/add") return secondsEach([&] { dst[5] += 3; });
	return 0;
}

int main(int, char **arguments) {
	check(cudaSetDevice(atoi(arguments[1])));
	std::string name;
	for (int n; std::cin >> name >> n;) try {
		if (double seconds = race(name, n)) std::cout << name << ' ' << n << ' ' << seconds << std::endl;
	} catch (const std::bad_alloc &) {
		cudaGetLastError(); // the card is too small for this one
	}
}
