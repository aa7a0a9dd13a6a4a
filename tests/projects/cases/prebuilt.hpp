// A library that another compiler has built.
#pragma once

struct Counter {
  virtual void add();
  int value = 0;
};

extern void (*const kIncrement)(int*);
extern const int kAnswer;

int answer();
void runOnTwoThreads(void (*job)());
