#include <bits/stdc++.h>
using namespace std;
#define ll long long
typedef vector<int> vi;
typedef pair<int, int> pii;
const int MOD = 1e9 + 7;
const double EPS = 1e-9;
const int INF = numeric_limits<int>::max();
int n, m;
vi g[10];
map<int, int> mp;
__global__ void k(ll *o)
{
    *o = std::abs(-3) + (ll)std::sqrt(16.0) + MOD % 10 + (INF > 0) + min(1, 2) + (ll)pow(2, 3) + isnan(EPS) +
         (INT_MAX > M_PI) + sizeof(uint8_t);
}
int main()
{
    ios::sync_with_stdio(false);
    ll *o;
    cudaMallocManaged(&o, 8);
    k<<<1, 1>>>(o);
    cudaDeviceSynchronize();
    cout << *o << max(1, 2) << min(1.0, 2.0f) << '\n';
}
