// expect: unsupported
// args: -- -fopenmp
// says: OpenMP
// expect: unsupported
// args: -- -fopenmp=libgomp
int main(void) {
  int sum = 0;
#pragma omp parallel for
  for (int i = 0; i < 2; i++) sum += i;
  return sum != 1;
}
