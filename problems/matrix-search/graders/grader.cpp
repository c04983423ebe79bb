#include "procura_grader.h"
