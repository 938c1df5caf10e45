// What an exported program may need. It gets the parts that it uses, each begun here by `//# name`.
//# CHECK
#define CHECK(call)                                                    \
    do {                                                               \
        cudaError_t status_ = (call);                                  \
        if (status_ != cudaSuccess) {                                  \
            fprintf(stderr, "line %d: %s: %s\n", __LINE__, #call,      \
                    cudaGetErrorString(status_));                      \
            exit(1);                                                   \
        }                                                              \
    } while (0)
//# smaller
template <class A, class B> constexpr auto smaller(A a, B b) { return a < b ? a : b; }
//# larger
template <class A, class B> constexpr auto larger(A a, B b) { return a < b ? b : a; }
//# cover
// Enough blocks of that size for x * y * z threads.
static dim3 cover(dim3 block, size_t x, size_t y = 1, size_t z = 1)
{
    return dim3((x + block.x - 1) / block.x, (y + block.y - 1) / block.y, (z + block.z - 1) / block.z);
}
//# unrolled
// A loop whose counter is a constant, and so can be a template argument.
template <int Rounds, class Body> void unrolled(Body body)
{
    if constexpr (Rounds > 0) {
        unrolled<Rounds - 1>(body);
        body(std::integral_constant<int, Rounds - 1>());
    }
}
//# Event
struct Event {
    cudaEvent_t handle;
    Event() { CHECK(cudaEventCreate(&handle)); }
    ~Event() { CHECK(cudaEventDestroy(handle)); }
    operator cudaEvent_t() const { return handle; }
};
//# print_elapsed
static void print_elapsed(const char *label, cudaEvent_t from, cudaEvent_t to)
{
    float ms;
    CHECK(cudaEventSynchronize(from));
    CHECK(cudaEventSynchronize(to));
    CHECK(cudaEventElapsedTime(&ms, from, to));
    printf("%s: %g ms\n", label, ms);
}
//# on_device
// A variable at its address on the device, to pass on; the host cannot read it there.
template <class T> T &on_device(T &variable)
{
    void *address;
    CHECK(cudaGetSymbolAddress(&address, variable));
    return *(T *)address;
}
//# launch_together
// For a kernel that synchronises its whole grid.
template <class... Parameter>
auto launch_together(void (*kernel)(Parameter...), dim3 grid, dim3 block, size_t shared = 0, cudaStream_t stream = 0)
{
    return [=](Parameter... arguments) {
        void *addresses[] = {&arguments..., nullptr};
        CHECK(cudaLaunchCooperativeKernel((void *)kernel, grid, block, addresses, shared, stream));
    };
}
//# Staged
// Kernels cannot reach pageable memory. This copy on the device lasts one statement.
template <class T> struct Staged {
    T *host, *device;
    size_t bytes;
    Staged(T *host, size_t count) : host(host), bytes(count * sizeof(T))
    {
        CHECK(cudaMalloc(&device, bytes));
        CHECK(cudaMemcpy(device, host, bytes, cudaMemcpyHostToDevice));
    }
    ~Staged()
    {
        CHECK(cudaMemcpy(host, device, bytes, cudaMemcpyDeviceToHost));
        CHECK(cudaFree(device));
    }
    operator T *() const { return device; }
};
//# load_file
// The elements are the file's last bytes, after any header.
static void load_file(const char *path, void *buffer, long bytes)
{
    std::vector<char> contents(bytes);
    FILE *file = fopen(path, "rb");
    if (!file || fseek(file, -bytes, SEEK_END) != 0 || fread(contents.data(), bytes, 1, file) != 1) {
        fprintf(stderr, "cannot read %ld bytes from %s\n", bytes, path);
        exit(1);
    }
    fclose(file);
    CHECK(cudaMemcpy(buffer, contents.data(), bytes, cudaMemcpyDefault));
}
//# Random
// Numbers in [0, 1) that depend only on the seed, the element and the call.
template <class Real> struct Random {
    unsigned long long seed;
    long long element;
    unsigned calls = 0;
    __device__ Real operator()()
    {
        unsigned long long bits = seed + element * 0x9E3779B97F4A7C15ull + ++calls * 0xD1B54A32D192ED03ull;
        bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9ull;
        bits = (bits ^ bits >> 27) * 0x94D049BB133111EBull;
        bits ^= bits >> 31;
        return sizeof(Real) == 8 ? (bits >> 11) * 0x1p-53 : (bits >> 40) * 0x1p-24;
    }
};
//# part_of
// Component k of a vector. A plain number stands for every component.
template <class V> __device__ auto part_of(const V &value, int k)
{
    if constexpr (std::is_array_v<V>)
        return value[k];
    else if constexpr (std::is_convertible_v<V, float>)
        return value;
    else
        return (&value.x)[k];
}
//# set_parts
template <class Part, class T, class V> __device__ void set_parts(T &element, const V &value)
{
    if constexpr (std::is_arithmetic_v<V>)
        for (size_t k = 0; k < sizeof(T) / sizeof(Part); k++)
            ((Part *)&element)[k] = Part(value);
    else
        element = value;
}
//# Pair
template <class T> struct Pair {
    T got, want;
};
//# all_match
// Frees the pairs. The tolerance is a share of abs(want) plus the mean of that.
template <class T> bool all_match(const char *label, Pair<T> *on_gpu, size_t count, double tolerance = 0)
{
    std::vector<Pair<T>> pairs(count);
    CHECK(cudaMemcpy(pairs.data(), on_gpu, count * sizeof(Pair<T>), cudaMemcpyDeviceToHost));
    CHECK(cudaFree(on_gpu));
    double mean = 0;
    for (Pair<T> pair : pairs)
        mean += std::isfinite(double(pair.want)) ? fabs(double(pair.want)) / count : 0;
    for (size_t i = 0; i < count; i++) {
        double got = pairs[i].got, want = pairs[i].want;
        bool near = std::isfinite(want) && fabs(got - want) <= tolerance * (fabs(want) + mean);
        if (pairs[i].got != pairs[i].want && !(tolerance > 0 && near) && !(got != got && want != want)) {
            printf("FAILED %s: number %zu is %.17g, not %.17g\n", label, i, got, want);
            return false;
        }
    }
    printf("passed %s\n", label);
    return true;
}
//# print_buffer
template <class T> void print_buffer(const char *name, const T *buffer, size_t count)
{
    T *values = new T[count];
    CHECK(cudaMemcpy(values, buffer, count * sizeof(T), cudaMemcpyDefault));
    double sum = 0;
    printf("%s:", name);
    for (size_t i = 0; i < count; i++) {
        sum += double(values[i]);
        if (i < 8)
            printf(" %.9g", double(values[i]));
    }
    printf("%s, mean %.12g\n", count > 8 ? " ..." : "", sum / count);
    delete[] values;
}
