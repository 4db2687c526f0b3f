#pragma once

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <sstream>

namespace gyro {

/// Checks a RapidCheck property on `cases` cases from a fixed seed.
template <typename Property>
testing::AssertionResult holdsAlways(Property property, int cases) {
    rc::detail::TestParams parameters;
    parameters.seed = 20'261'225;
    parameters.maxSuccess = cases;
    const rc::detail::TestResult result =
        rc::detail::checkTestable(property, rc::detail::TestMetadata{}, parameters);
    if (result.is<rc::detail::SuccessResult>()) return testing::AssertionSuccess();
    std::ostringstream message;
    printResultMessage(result, message);
    return testing::AssertionFailure() << message.str();
}

}  // namespace gyro
