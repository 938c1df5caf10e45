// `warpbox doctor`: what was found, what is missing, and how to get it.
#pragma once

// Prints the findings and returns the exit status: 3 if warpbox cannot work here, else 0.
int doctor_main(bool json);
