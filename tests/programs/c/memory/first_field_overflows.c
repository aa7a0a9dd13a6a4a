// expect: ok
// expect: out-of-bounds
// args: -DFAULT=strcpy(user.name,input)
// says: a string is written past the end of an array in a struct
// expect: ok
// args: -DFAULT=strcpy(user.name,input) --allow array-index
// expect: out-of-bounds
// args: -DFAULT=strcat(users[1].name,input)
// expect: out-of-bounds
// args: -DFAULT=sprintf(user.name,\"%s\",input)
// expect: out-of-bounds
// args: -DFAULT=snprintf(local.name,ten,\"%s\",input)
// expect: out-of-bounds
// args: -DFAULT=memcpy(user.name,input,ten)
// says: a block of bytes is written past the end of an array in a struct
// expect: out-of-bounds
// args: -DFAULT=memset(users[1].name,0,ten)
// expect: assertion
// args: -DFAULT=memcpy(input+1,input,ten)
// says: overlap
// expect: assertion
// args: -DFAULT=strcpy(input,input+1)
// says: overlap
// A global's first field has the address of the whole struct.
#include <assert.h>
#include <stdio.h>
#include <string.h>

struct user {
  char name[8];
  int id;
} user, users[2];

union {
  struct user user;
  char bytes[12];
} either;

char input[16] = "worker-10";
int ten = 10;

int main(void) {
  struct user local;
  memcpy(&user, input, ten);
  memset(&users[1], 0, ten);
  memset(users, 0, 2 * ten);
  strcpy(either.bytes, input);
  snprintf(user.name, sizeof user.name, "%s", input);
  snprintf(local.name, ten, "%d", 1234567);
  assert(memcpy(users[0].name, input, ten - 2) == users && users[0].name[7] == '1');
  memmove(user.name, user.name + 1, ten - 3);
  assert(strcmp(user.name, "orker-") == 0);
#ifdef FAULT
  FAULT;
#endif
}
