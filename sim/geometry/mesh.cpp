#include "sim/geometry/mesh.hpp"

#include <assimp/Importer.hpp>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <algorithm>
#include <cstring>
#include <set>
#include <span>

#include "sim/base/error.hpp"
#include "sim/base/text.hpp"
#include "sim/io/files.hpp"

namespace gyro {
namespace {

/// assimp tells a binary STL file by its exact length, and takes a short text one for whole. This trims what
/// trails a binary one, and refuses either kind if it is cut short.
void tidyStl(std::string& bytes) {
    constexpr std::size_t kHeader = 84;
    constexpr std::size_t kFacet = 50;

    if (bytes.find('\0') == std::string::npos) {
        std::string lower = lowerCase(asText(bytes));
        for (const char* block : {"solid", "facet", "loop"})
            lower = replaceAll(lower, fmt::format("end {}", block), fmt::format("end{}", block));
        const std::size_t last = lower.rfind("endsolid");
        if (lower.find("facet") == std::string::npos)
            throw InputError("holds no triangles. Is it an STL file?");
        if (last == std::string::npos || lower.find("vertex ", last) != std::string::npos)
            throw InputError("is cut short: it does not end with endsolid.");
        bytes = lower;
        return;
    }
    std::uint32_t facets = 0;
    if (bytes.size() >= kHeader) std::memcpy(&facets, &bytes[kHeader - sizeof facets], sizeof facets);
    if (bytes.size() < kHeader + kFacet * facets) {
        throw InputError("is cut short, or is no STL file: {} need {} bytes, and it has {}.",
                         formatCount(facets, "triangle"), kHeader + kFacet * facets, bytes.size());
    }
    bytes.resize(kHeader + kFacet * facets);
}

std::vector<Triangle> trianglesIn(std::string bytes, const std::string& extension) {
    if (extension != ".stl" && extension != ".obj") throw InputError("a mesh must be an .stl or .obj file.");
    if (extension == ".stl") tidyStl(bytes);
    if (extension == ".obj") bytes += "\n# The reader needs a few bytes at least.\n";
    Assimp::Importer importer;
    const aiScene* scene =
        importer.ReadFileFromMemory(bytes.data(), bytes.size(), aiProcess_Triangulate, extension.c_str() + 1);
    if (scene == nullptr)
        throw InputError("cannot be read as a mesh: {}",
                         replaceAll(importer.GetErrorString(), "$$$___magic___$$$", "the file"));

    std::vector<Triangle> triangles;
    for (const aiMesh* part : std::span(scene->mMeshes, scene->mNumMeshes)) {
        for (const aiFace& face : std::span(part->mFaces, part->mNumFaces)) {
            if (face.mNumIndices != 3) continue;
            Triangle& triangle = triangles.emplace_back();
            for (std::size_t corner = 0; corner < 3; ++corner) {
                const aiVector3D& vertex = part->mVertices[face.mIndices[corner]];
                triangle[corner] = {vertex.x, vertex.y, vertex.z};
                if (!isFinite(triangle[corner]))
                    throw InputError("triangle {} has a corner that is not a finite number.",
                                     triangles.size());
            }
        }
    }
    std::erase_if(triangles, [](const Triangle& t) { return t[0] == t[1] || t[1] == t[2] || t[2] == t[0]; });
    if (triangles.empty()) throw InputError("holds no triangle with an area.");
    return triangles;
}

using Corner = std::array<float, 3>;

Corner cornerOf(Vec3d v) {
    return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

/// Those that an odd number of triangles have.
std::size_t countOpenEdges(const std::vector<Triangle>& triangles) {
    std::vector<std::pair<Corner, Corner>> edges;
    for (const Triangle& triangle : triangles) {
        for (std::size_t i = 0; i < 3; ++i)
            edges.emplace_back(std::minmax({cornerOf(triangle[i]), cornerOf(triangle[(i + 1) % 3])}));
    }
    std::ranges::sort(edges);
    std::size_t open = 0;
    for (std::size_t i = 0; i < edges.size(); ++i) {
        if (i + 1 < edges.size() && edges[i] == edges[i + 1])
            ++i;
        else
            ++open;
    }
    return open;
}

/// Some programs write each face twice, once for each side. Two solids that touch also share faces, and need
/// both.
std::vector<Triangle> withoutDoubles(std::vector<Triangle> triangles) {
    std::set<std::array<Corner, 3>> seen;
    std::vector<Triangle> single;
    std::ranges::copy_if(triangles, std::back_inserter(single), [&](const Triangle& triangle) {
        std::array corners{cornerOf(triangle[0]), cornerOf(triangle[1]), cornerOf(triangle[2])};
        std::ranges::sort(corners);
        return seen.insert(corners).second;
    });
    if (single.size() == triangles.size()) return triangles;
    return 2 * single.size() <= triangles.size() || countOpenEdges(single) <= countOpenEdges(triangles)
               ? single
               : triangles;
}

}  // namespace

Mesh readMesh(const std::filesystem::path& file) {
    std::string bytes = readFile(file);
    return meshOf(withoutDoubles(atPlace(
        file.string(), [&] { return trianglesIn(std::move(bytes), lowerCase(file.extension().string())); })));
}

Mesh meshOf(std::vector<Triangle> triangles) {
    Mesh mesh;
    mesh.triangles = std::move(triangles);
    mesh.openEdges = countOpenEdges(mesh.triangles);

    Vec3d low = mesh.triangles[0][0];
    Vec3d high = low;
    for (const Triangle& triangle : mesh.triangles) {
        for (int i = 0; i < 9; ++i) {
            const double value = triangle.at(static_cast<std::size_t>(i / 3))[i % 3];
            low[i % 3] = std::min(low[i % 3], value);
            high[i % 3] = std::max(high[i % 3], value);
        }
    }
    const double longest = std::max({high.x - low.x, high.y - low.y, high.z - low.z});
    mesh.extent = (high - low) / longest;
    mesh.center = (low + high) / 2;
    mesh.longest = longest;
    for (Triangle& triangle : mesh.triangles) {
        for (Vec3d& corner : triangle) corner = (corner - (low + high) / 2) / longest;
    }
    return mesh;
}

}  // namespace gyro
