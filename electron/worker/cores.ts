/** How many cores beyond its own this worker may use. The pool says, as other work comes and goes. */
export const spare = { cores: 0 };
