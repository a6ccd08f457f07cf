// The work of bench_test.go, in Thrust.

#include <chrono>
#include <cstdio>
#include <cstdlib>

#include <cuda_fp16.h>
#include <thrust/complex.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/reduce.h>
#include <thrust/transform.h>

template <class Work> double secondsEach(int times, Work work) {
	work(0);
	cudaDeviceSynchronize();
	auto start = std::chrono::steady_clock::now();
	for (int i = 0; i < times; i++) work(i);
	if (cudaDeviceSynchronize() != cudaSuccess) exit(1);
	return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / times;
}

template <class T> void add(const char *name, size_t bytes) {
	thrust::device_vector<T> dst(bytes / sizeof(T)), x(dst.size(), T(1.0f)), y(x);
	double seconds = secondsEach(50, [&](int) {
		thrust::transform(thrust::cuda::par_nosync, x.begin(), x.end(), y.begin(), dst.begin(), thrust::plus<T>());
	});
	printf("Add/%s %g GB/s\n", name, 3 * bytes / seconds / 1e9);
}

int main(int, char **arguments) {
	if (cudaSetDevice(atoi(arguments[1])) != cudaSuccess) return 1;
	size_t bytes = atoll(arguments[2]);
	add<signed char>("int8", bytes);
	add<__half>("Float16", bytes);
	add<float>("float32", bytes);
	add<double>("float64", bytes);
	add<thrust::complex<double>>("complex128", bytes);

	thrust::device_vector<float> x(bytes / 4, 1.0f);
	printf("Sum/float32 %g GB/s\n", bytes / secondsEach(50, [&](int) { (void)thrust::reduce(x.begin(), x.end(), 0.0); }) / 1e9);
	thrust::device_vector<int> v(256);
	printf("ReferenceRun %g ns/op\n", 1e9 * secondsEach(20000, [&](int i) { v[i % 256] += 3; }));
}
