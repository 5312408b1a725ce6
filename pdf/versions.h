// poppler changes the signatures of its C++ classes from release to release. These fit those from 22.12 to 26.09.
#ifndef PDF_VERSIONS_H
#define PDF_VERSIONS_H

#include <SplashOutputDev.h>
#include <UTF.h>

#include <memory>
#include <tuple>

template <typename Result, typename Class, typename... Types>
std::tuple<Types...> parameters_of(Result (Class::*)(Types...));

// The type of a method's parameter, for overriding it.
template <auto method, size_t index> using Parameter = std::tuple_element_t<index, decltype(parameters_of(method))>;

// An argument that may be wanted as a pointer or as a reference.
template <typename Type> struct Lent {
    const Type &value;
    operator const Type *() const { return &value; }
    operator const Type &() const { return value; }
};

// An argument that the callee takes over, as a plain pointer or as a smart one.
template <typename Type> struct Given {
    Type *value;
    operator Type *() const { return value; }
    operator std::unique_ptr<Type>() const { return std::unique_ptr<Type>(value); }
};

// A device that draws on rows with no padding between them.
template <typename Device = SplashOutputDev> struct Canvas : Device {
    static constexpr bool is_plain = std::is_constructible_v<Device, SplashColorMode, int, SplashColorPtr>;
    // clang-format off
    Canvas(SplashColorMode mode, SplashColorPtr paper) requires is_plain : Device(mode, 1, paper) {}
    Canvas(SplashColorMode mode, SplashColorPtr paper) requires (!is_plain) : Device(mode, 1, false, paper) {}
    // clang-format on
};

// The characters of one of a PDF's own strings.
template <typename Text> std::vector<Unicode> characters_of(const Text &text)
{
    Unicode *characters = nullptr;
    if constexpr (std::is_pointer_v<Text>) {
        return characters_of(static_cast<const std::string &>(text->toStr()));
    } else if constexpr (requires { TextStringToUCS4(text, &characters); }) {
        int count = TextStringToUCS4(text, &characters);
        std::vector<Unicode> all(characters, characters + count);
        free(characters);
        return all;
    } else {
        return TextStringToUCS4(text);
    }
}

#endif
