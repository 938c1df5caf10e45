#include <cstdio>
#include <cstring>
class Managed
{
  public:
    void *operator new(size_t len)
    {
        void *ptr;
        cudaMallocManaged(&ptr, len);
        cudaDeviceSynchronize();
        return ptr;
    }
    void operator delete(void *ptr)
    {
        cudaDeviceSynchronize();
        cudaFree(ptr);
    }
};
class String : public Managed
{
    int length;
    char *data;

  public:
    String() : length(0), data(0) {}
    String(const char *s) : length(strlen(s))
    {
        cudaMallocManaged(&data, length + 1);
        strcpy(data, s);
    }
    String(const String &s) : length(s.length)
    {
        cudaMallocManaged(&data, length + 1);
        strcpy(data, s.data);
    }
    ~String()
    {
        cudaFree(data);
    }
    __host__ __device__ char &operator[](int i)
    {
        return data[i];
    }
    const char *c_str() const
    {
        return data;
    }
};
struct Element : public Managed {
    String name;
    int value;
    Element(const char *s) : name(s), value(1) {}
};
__global__ void byp(Element *e)
{
    e->name[0] = 'J';
    e->value++;
}
__global__ void byr(Element &e)
{
    e.value *= 10;
}
__global__ void byv(Element e)
{
    printf("%c\n", e.name[1]);
}
int main()
{
    Element *e = new Element("hello");
    byp<<<1, 1>>>(e);
    byr<<<1, 1>>>(*e);
    cudaDeviceSynchronize();
    byv<<<1, 1>>>(*e);
    cudaDeviceSynchronize();
    printf("%s %d\n", e->name.c_str(), e->value);
    delete e;
}
