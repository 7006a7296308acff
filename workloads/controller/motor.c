#include "motor.h"

#define SPEED_PER_DRIVE REAL(30)
#define SHARE_PER_LOOP REAL(0.1)

/* From that loop on, a load takes this much off the speed that a given drive reaches. */
uint32_t load_loop = 30;
real load = REAL(500);

real motor_step(real speed, real drive, uint32_t loop) {
    real steady_speed = real_multiply(SPEED_PER_DRIVE, drive);
    if (loop >= load_loop)
        steady_speed -= load;
    return speed + real_multiply(SHARE_PER_LOOP, steady_speed - speed);
}
