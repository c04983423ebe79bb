// Turns points and measures into a credit from 0 to 1.

static double credit_for_points(double points)
{
    if (option_is("points", "forbidden"))
        finish(BROKEN, "the checker gave a score to a test that only passes or fails");
    if (!option("points"))
        finish(BROKEN, "the checker gave a score, which its sources showed no sign of");
    double most = atof(option("points"));
    if (most == 0)
        return 1;
    if (!(points >= 0 && points <= most + 1e-6))
        finish(BROKEN, "the checker gave points that are out of range");
    // A share such as a third cannot be written exactly.
    return most - points < 1e-6 ? 1 : fabs(points) / most;
}

static bool meets(double measure, double limit)
{
    return option_is("goal", "most") ? measure >= limit : measure <= limit;
}

// `reported` is the best measure that the checker knows of, or empty.
static double credit_for_measure(double measure, const char *reported)
{
    const char *own = option("curve") ? option("curve") : *reported ? reported : option("usual-curve");
    char *curve = (char *)own;
    if (!curve)
        return 1;
    if (!strchr(curve, ':')) {
        double best = atof(curve), power = option("power") ? atof(option("power")) : 1;
        if (meets(measure, best))
            return 1;
        double ratio = option_is("goal", "most") ? measure / best : best / measure;
        return measure > 0 && best > 0 ? pow(ratio, power) : 0;
    }
    double credit = 0;
    do {
        double limit = strtod(curve, &curve), earned = strtod(curve + 1, &curve);
        if (meets(measure, limit))
            credit = fmax(credit, earned);
    } while (*curve++ == ',');
    return credit;
}
