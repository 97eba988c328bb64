/* The benchmark's world for Spin: WRITERS writers upload, load and commit by compare-and-set, and
   give up after four retries. It has the states of retsim's search, but a file is only a flag, a
   table only the order of its commits, and nothing is judged. */

#define UPLOAD 0
#define LOAD 1
#define COMMIT 2
#define DELETE 3
#define ENDED 4

byte version;

/* A writer's own state is local, so that Spin's partial-order reduction can use that. */
active [WRITERS] proctype writer() {
  byte step, attempts, loaded, position;
  d_step { step == UPLOAD; step = LOAD };
end:
  do
  :: d_step { step == LOAD; loaded = version; step = COMMIT }
  :: d_step {
       step == COMMIT;
       if
       :: loaded == version -> version++; position = version; attempts = 0; step = ENDED
       :: else -> attempts++; step = (attempts > 4 -> DELETE : LOAD)
       fi;
       loaded = 0
     }
  :: d_step { step == DELETE; attempts = 0; step = ENDED }
  od
}
