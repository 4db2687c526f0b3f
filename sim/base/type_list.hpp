#pragma once

namespace gyro {

template <typename... Types>
struct TypeList {
    template <typename... More>
    using Append = TypeList<Types..., More...>;

    /// `Template<Types...>`, such as a std::variant of them.
    template <template <typename...> class Template>
    using Into = Template<Types...>;

    /// Calls `visit.template operator()<Type>()` for each, in order.
    template <typename Visit>
    static void forEach(Visit visit) {
        (visit.template operator()<Types>(), ...);
    }
};

}  // namespace gyro
