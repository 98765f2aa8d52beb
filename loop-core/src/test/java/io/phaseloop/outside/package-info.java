/** Tests and programs that must be outside the library's own packages, whose frames never count as the user's. */
package io.phaseloop.outside;
