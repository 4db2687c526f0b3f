// Linked into every program of a build with AddressSanitizer, so that it reports this project's leaks alone.

/// Mesa's drivers keep a few blocks in globals, which would count as leaks once they were unloaded.
extern "C" int dlclose(void* /*library*/) {
    return 0;
}

/// assimp loses the meshes that it has begun when it refuses a text STL file, and xraylib a few pointers when
/// it refuses a formula. The sanitizer looks for this name.
// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" const char* __lsan_default_suppressions() {
    return "leak:Assimp::STLImporter::LoadASCIIFile\nleak:CompoundParserSimple";
}
