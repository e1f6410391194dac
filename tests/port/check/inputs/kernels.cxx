// The checker must report just the lines that say what it finds. They are one unit, since parsing ampcl takes the time.
#include "common.hxx"

#include "bytes.hxx"
#include "launches.hxx"
#include "narrowing.hxx"
#include "outside_writes.hxx"
#include "plain_changes.hxx"
