// DXIL forbids a loop without a way out. None of those here is entered.
// storage 0: 0 0
// expect 0: 0 7
#version 460
layout(binding = 0) buffer Data { int choice; int total; };

void main() {
    int i = 0, pair[2] = int[](0, 1);
    if (choice == 1) while (i < 4) total++;
    if (choice == 2) for (;;) total++;
    if (choice == 3) do { total++; } while (pair[i] < pair[1]);
    if (choice == 4) for (; i < 4; total++) switch (total) { case 1: break; default: continue; }
    do { total += 2; } while (false);
    while (pair[1] < 6) total += pair[1]++ > 0 ? 1 : 0;
}
